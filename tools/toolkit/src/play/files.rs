//! The page's files, and the folder that `play --out` makes of them.

use super::Site;
use evalsmith_engine::{Error, botzone};
use evalsmith_trainer::Context;
use serde_json::{Map, Value};
use std::fs;
use std::path::Path;

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_bytes!(concat!("page/", $name)))),*] };
}

pub(super) const FILES: &[(&str, &[u8])] = files! {
    "index.html" "page.css" "board.css" "page.js" "address.js" "analysis.js" "board.js" "book.js" "dom.js" "engine.js" "graph.js" "record.js"
    "scores.js" "words.js" "worker.js" "engine.wasm"
};
pub(super) const MANIFEST: &str = "evalsmith.json";
/// As `engine.js` calls it.
const BOOK: &str = "book.bin";

fn weights_file(index: usize) -> String {
    format!("weights-{}.bin", index + 1)
}

/// A page is published, so it names a model by its file alone.
fn drop_folders(site: &mut Site) {
    for index in 0..site.own_models {
        let path = site.models[index].name.clone();
        let name = Path::new(&path)
            .file_name()
            .map_or(path.as_str().into(), |name| name.to_string_lossy());
        let is_free =
            |own: &String| *own == path || site.models.iter().all(|model| model.name != *own);
        let names = [name.to_string()]
            .into_iter()
            .chain((2..).map(|number| format!("{name} ({number})")));
        site.models[index].name = names
            .into_iter()
            .find(is_free)
            .expect("some number is free");
    }
}

/// Writes the page into a folder, in place of any earlier one. Returns the size of its files.
pub fn write_page(mut site: Site, folder: &Path, context: &Context) -> Result<usize, Error> {
    drop_folders(&mut site);
    let models = || site.models.iter().enumerate();
    let weights: Map<_, _> = models()
        .map(|(index, model)| (model.name.clone(), weights_file(index).into()))
        .collect();
    // The manifest is first, so that an interrupted run leaves a folder that is known for ours.
    let mut files = vec![(
        MANIFEST.to_string(),
        site.manifest(Some(weights.into())).to_string().into_bytes(),
    )];
    files.extend(
        FILES
            .iter()
            .map(|file| (file.0.to_string(), file.1.to_vec())),
    );
    files.extend(
        models().map(|(index, model)| (weights_file(index), botzone::pack(&model.weights))),
    );

    files.extend(
        site.book
            .iter()
            .map(|book| (BOOK.to_string(), book.to_bytes())),
    );
    let earlier = fs::read(folder.join(MANIFEST))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let had_book = earlier
        .as_ref()
        .is_some_and(|own| own["games"][0]["hasBook"] == true);
    let earlier_models = earlier
        .filter(|own| own["evalsmith"].is_u64())
        .and_then(|own| Some(own["weights"].as_object()?.len()));
    let taken = files
        .iter()
        .map(|file| folder.join(&file.0))
        .find(|path| path.symlink_metadata().is_ok());
    if let (None, Some(path)) = (earlier_models, taken) {
        return Err(Error::at(
            path.display(),
            "it is no part of an earlier page, and would be lost; give another folder",
        ));
    }
    fs::create_dir_all(folder).map_err(|error| Error::io(folder.display(), error))?;
    files
        .iter()
        .try_for_each(|(name, bytes)| context.save(&folder.join(name), bytes))?;
    let stale_weights = (site.models.len()..earlier_models.unwrap_or(0)).map(weights_file);
    let stale_book = (had_book && site.book.is_none()).then(|| BOOK.to_string());
    for stale in stale_weights.chain(stale_book) {
        // The user may have removed it already.
        let _ = fs::remove_file(folder.join(stale));
    }
    Ok(files.iter().map(|file| file.1.len()).sum())
}
