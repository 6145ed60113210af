use super::{DecimalMark, FitOptions, Sheet, SheetOptions, TableFit, fit_table};
use evalsmith_engine::Random;

fn read_with(bytes: impl AsRef<[u8]>, options: &SheetOptions) -> Result<Sheet, String> {
    Sheet::read("t.csv", &mut bytes.as_ref(), options).map_err(|error| error.to_string())
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Sheet, String> {
    read_with(bytes, &SheetOptions::default())
}

fn fit(text: &str) -> TableFit {
    fit_table(read(text).unwrap(), &FitOptions::default()).unwrap()
}

/// The first feature of each row.
fn column(text: &str) -> Result<Vec<f32>, String> {
    Ok(read(text)?.rows.iter().map(|row| row.values[0]).collect())
}

#[test]
fn thousands_and_an_index_leave_the_weights_as_they_are() {
    let tables = [
        include_str!("../../tests/tables/plain.csv"),
        include_str!("../../tests/tables/thousands.csv"),
        include_str!("../../tests/tables/pandas.csv"),
    ];
    for fitted in tables.map(fit) {
        assert_eq!(fitted.features, ["nodes", "corners"]);
        assert!((fitted.weights[0][0] - 0.01).abs() < 1e-5, "{fitted:?}");
        assert!((fitted.weights[0][1] - 3.0).abs() < 1e-3, "{fitted:?}");
    }
}

#[test]
fn names_are_kept_as_they_are() {
    assert_eq!(
        fit(include_str!("../../tests/tables/formula.csv")).features,
        ["=1+1", "@SUM(A1)", "a*/b\\", "x\ny", "+/-"]
    );
}

#[test]
fn a_table_has_one_decimal_mark() {
    assert_eq!(
        column("label,a\n2.5,\"1,031\"\n3,2\n"),
        Ok(vec![1031.0, 2.0])
    );
    assert_eq!(column("label;a\n2,5;1.031\n3;2\n"), Ok(vec![1031.0, 2.0]));
    assert_eq!(column("label;a\n2;1,031\n3;0,5\n"), Ok(vec![1.031, 0.5]));
    let mixed = column("label;a\n2.5;1,031\n3;0,5\n").unwrap_err();
    assert!(
        mixed.contains("row 3, column 2 (a) holds \"0,5\"; expected the decimal mark '.'"),
        "{mixed}"
    );
    assert_eq!(
        column("label;a\n2;1.031\n3;1.234.567\n"),
        Ok(vec![1031.0, 1_234_567.0])
    );
    assert_eq!(column("label,a\n2,1.031\n3,2\n"), Ok(vec![1.031, 2.0]));
    assert_eq!(
        column("label;a\n2;−1\u{a0}234,5\n3;TRUE\n"),
        Ok(vec![-1234.5, 1.0])
    );
    for text in ["label,a\n2,\"1,031\"\n", "label;a\n2;1.031\n"] {
        let error = column(text).unwrap_err();
        assert!(error.contains("t.csv:2: row 2, column 2 (a)"), "{error}");
        assert!(error.contains("--decimal"), "{error}");
    }
    let options = SheetOptions {
        decimal: Some(DecimalMark::Point),
        ..SheetOptions::default()
    };
    assert_eq!(
        read_with("label;a\n2;1,031\n", &options).unwrap().rows[0].values,
        [1031.0]
    );
    assert!(
        read_with("label;a\n2;1,5\n", &options)
            .unwrap_err()
            .contains("holds \"1,5\"")
    );
    for cell in ["1,23,4", "1.2.3", "12 34", "(5)", "5-", "NaN", "1e99", ""] {
        assert!(
            column(&format!("label;a\n2;1\n2;{cell}\n"))
                .unwrap_err()
                .contains("row 3, column 2"),
            "{cell}"
        );
    }
}

#[test]
fn numbers_survive_every_locale_and_decoration() {
    let mut random = Random::new(1, 0);
    for trial in 0..60 {
        let (delimiter, decimal, thousands) = [
            (",", ".", ""),
            (",", ".", ","),
            (";", ",", "."),
            ("\t", ",", "\u{a0}"),
            (";", ".", "'"),
        ][trial % 5];
        let hundredths: Vec<usize> = (0..20).map(|_| random.below(1_000_000)).collect();
        let grouped = |whole: usize| match whole {
            0..1000 => whole.to_string(),
            _ => format!("{}{thousands}{:03}", whole / 1000, whole % 1000),
        };
        let index = if trial % 2 == 0 { "" } else { "Index" };
        let header = format!("{index}{delimiter}Label{delimiter} a{delimiter}who\r\n");
        let mut text = format!("\u{feff}My table\n\n{header}");
        for (row, value) in hundredths.iter().enumerate() {
            let label = format!("{}{decimal}{:02}", grouped(value / 100), value % 100);
            let whole = grouped(value / 100);
            text += &format!(
                "{row}{delimiter}\"{label}\"{delimiter}\"{whole}\"{delimiter}Ann{delimiter}\n"
            );
            text += [&header, "# a comment\n", &delimiter.repeat(3), "", "", ""][random.below(6)];
            text += "\n";
        }
        let sheet = read(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let found: Vec<_> = sheet
            .rows
            .iter()
            .map(|row| ((row.label * 100.0).round() as usize, row.values.clone()))
            .collect();
        assert_eq!(
            found,
            Vec::from_iter(
                hundredths
                    .iter()
                    .map(|&value| (value, vec![(value / 100) as f32]))
            ),
            "{text}"
        );
    }
}

#[test]
fn no_row_is_lost_unseen() {
    for (text, cause) in [
        ("1,2\nlabel,a\n3,4\n", "no header"),
        ("label,a\n1,\"2\n3,4\n", "t.csv:2: row 2 has a quote"),
        (
            "label,a\n1,n/a\n3,4\n",
            "t.csv:2: row 2, column 2 (a) holds \"n/a\"",
        ),
        ("label,a\n#1,2\n", "holds \"#1\""),
        ("label,a\n1,2\na,label\n3,4\n", "t.csv:3"),
        ("label,a,Label\n1,2,3\n", "two columns"),
    ] {
        assert!(
            read(text).is_err_and(|error| error.contains(cause)),
            "{text}: {:?}",
            read(text)
        );
    }
}

#[test]
fn a_header_that_cannot_be_decoded_names_the_flag() {
    let gbk = b"label,\xbd\xc7\n1,2\n";
    assert!(read(gbk).unwrap_err().contains("--encoding"));
    let options = SheetOptions {
        encoding: Some("gbk".to_string()),
        ..SheetOptions::default()
    };
    assert_eq!(read_with(gbk, &options).unwrap().features, ["角"]);
}

/// A table whose rows come from `row`, which is given a source of numbers around 0 and the row's number.
fn made(
    header: &str,
    rows: usize,
    mut row: impl FnMut(&mut dyn FnMut() -> f64, usize) -> String,
) -> Sheet {
    let mut random = Random::new(1, 0);
    read(format!(
        "{header}\n{}",
        (0..rows)
            .map(|number| row(&mut || random.unit() - 0.5, number) + "\n")
            .collect::<String>()
    ))
    .unwrap()
}

#[test]
fn columns_that_share_a_table_give_its_entries_back() {
    let truth = |index: usize| (index as f64 - 3.0).powi(2) - 4.0;
    let sheet = || {
        made("label,edge_1,edge_2,a,stage", 20_000, |noise, number| {
            let [one, other] = [noise(), noise()].map(|share| (7.0 * (share + 0.5)) as usize);
            let a = noise();
            format!(
                "{},{one},{other},{a},{}",
                truth(one) + truth(other) + 3.0 * a + noise(),
                number % 2
            )
        })
    };
    let options = |table: &str| FitOptions {
        categorical: vec![table.to_string()],
        ..FitOptions::default()
    };
    let fitted = fit_table(sheet(), &options("edge*")).unwrap();
    let table = &fitted.tables[0];
    assert_eq!(&fitted.features[..], &["a".to_string()][..]);
    assert_eq!(&table.name[..], "edge");
    assert_eq!(table.seen, 7);
    for stage in &table.weights {
        assert_eq!(stage[7..], [0.0; 2]);
        assert!(
            (0..7).all(|index| (stage[index] - truth(index)).abs() < 0.05),
            "{stage:?}"
        );
    }
    assert!(table.gain > 3.0, "{fitted:?}");
    assert!((fitted.weights[1][0] - 3.0).abs() < 0.05, "{fitted:?}");
    for (table, cause) in [
        ("a", "whole number"),
        ("b", "no column"),
        ("edge:5=edge_1", "from 0 to 4"),
        ("e=edge*,edge_1", "twice"),
    ] {
        assert!(
            fit_table(sheet(), &options(table))
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{table}"
        );
    }
}

#[test]
fn collinear_features_are_named_and_their_weights_kept_from_swinging() {
    let sheet = || {
        made(
            "label,queen,king,other,bias,stage",
            6000,
            |noise, number| {
                let queen = noise();
                let other = 100.0 + noise();
                let king = queen + 0.05 * noise();
                format!(
                    "{},{queen},{king},{other},1,{}",
                    2.0 * queen + 2.0 * king + 6.0 * noise(),
                    number % 20
                )
            },
        )
    };
    let swing = |fitted: &TableFit| {
        fitted
            .weights
            .windows(2)
            .map(|pair| (pair[0][0] - pair[1][0]).abs())
            .fold(0.0, f64::max)
    };
    let smoothed = fit_table(sheet(), &FitOptions::default()).unwrap();
    let free = fit_table(
        sheet(),
        &FitOptions {
            smoothing: Some(0.0),
            ..FitOptions::default()
        },
    )
    .unwrap();
    assert!(
        swing(&free) > 10.0,
        "{} and {}",
        swing(&free),
        swing(&smoothed)
    );
    assert!(
        swing(&smoothed) < 0.5,
        "{} and {}",
        swing(&free),
        swing(&smoothed)
    );
    assert!(smoothed.validation_error <= free.validation_error);
    let remarks: Vec<_> = smoothed
        .remarks
        .iter()
        .filter(|remark| remark.contains("collinear"))
        .collect();
    assert!(remarks.len() == 1, "{remarks:?}");
    assert!(remarks[0].contains("\"queen\" and \"king\""), "{remarks:?}");
}

#[test]
fn features_that_agree_only_in_the_opening_are_not_collinear() {
    let sheet = made("label,a,b,stage", 6000, |noise, number| {
        let a = noise();
        let stage = number % 20;
        let b = if stage < 2 {
            a + 0.01 * noise()
        } else {
            noise()
        };
        format!("{},{a},{b},{stage}", 4.0 * (a + b) + noise())
    });
    assert_eq!(
        fit_table(sheet, &FitOptions::default()).unwrap().remarks,
        [""; 0]
    );
}

#[test]
fn a_baseline_is_scored_as_it_is_and_at_its_best_scale() {
    for baseline in ["a=200, b=0", "own"] {
        let sheet = made("label,a,b,own", 5000, |noise, _| {
            let a = 4.0 * noise();
            let b = 4.0 * noise();
            format!("{},{a},{b},{}", 2.0 * a + b, 200.0 * a)
        });
        let fitted = fit_table(
            sheet,
            &FitOptions {
                baseline: Some(baseline.to_string()),
                ..FitOptions::default()
            },
        )
        .unwrap();
        let found = fitted.baseline.unwrap();
        // What is left is b, whose mean size is 1.
        assert!((found.scale - 0.01).abs() < 3e-4, "{found:?}");
        assert!((found.scaled_error - 1.0).abs() < 0.1, "{found:?}");
        assert!((found.error - 198.0).abs() < 20.0, "{found:?}");
        assert!(fitted.validation_error.unwrap() < 1e-3, "{found:?}");
    }
}
