//! One self-contained page. Whatever comes in as text stays text.

use evalsmith_engine::Error;
use evalsmith_models::Output;
use std::path::Path;

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// Markup that is safe to put in a page.
pub struct Html(pub(crate) String);

impl Html {
    pub fn captioned(self, caption: &str) -> Html {
        let caption = escape(caption);
        let picture = self
            .0
            .replacen("<svg", &format!("<svg aria-label=\"{caption}\""), 1);
        Html(format!(
            "<figure>{picture}<figcaption>{caption}</figcaption></figure>"
        ))
    }

    pub fn with_link(self, text: &str, address: &str) -> Html {
        Html(format!(
            "<div>{}<a href=\"{}\">{}</a></div>",
            self.0,
            escape(address),
            escape(text)
        ))
    }

    /// With a line to copy below it.
    pub fn with_command(self, command: &str) -> Html {
        Html(format!(
            "<div>{}<code>{}</code></div>",
            self.0,
            escape(command)
        ))
    }
}

/// On a phone, a table of more columns than this, or with a longer cell in more than two, becomes a list of its rows.
const NARROW_COLUMNS: usize = 4;
const NARROW_CELL: usize = 24;

pub struct Page {
    title: String,
    body: String,
    /// Our own code, which runs once the page is there.
    script: Option<&'static str>,
}

impl Page {
    pub fn new(title: &str) -> Page {
        Page {
            title: escape(title),
            body: String::new(),
            script: None,
        }
    }

    fn add(&mut self, tag: &str, text: &str) -> &mut Page {
        self.body += &format!("<{tag}>{}</{tag}>\n", escape(text));
        self
    }

    pub fn section(&mut self, heading: &str) -> &mut Page {
        self.add("h2", heading)
    }

    pub fn subsection(&mut self, heading: &str) -> &mut Page {
        self.add("h3", heading)
    }

    pub fn text(&mut self, text: &str) -> &mut Page {
        self.add("p", text)
    }

    pub fn advice(&mut self, text: &str) -> &mut Page {
        self.add("aside", text)
    }

    /// The page's finding, in one sentence.
    pub fn verdict(&mut self, text: &str) -> &mut Page {
        self.body += &format!("<p class=verdict>{}</p>\n", escape(text));
        self
    }

    /// What to do next, with a command to copy.
    pub fn next(&mut self, text: &str, command: &str) -> &mut Page {
        self.body += &format!(
            "<div class=next><p>{}</p><code>{}</code></div>\n",
            escape(text),
            escape(command)
        );
        self
    }

    pub fn script(&mut self, code: &'static str) -> &mut Page {
        self.script = Some(code);
        self
    }

    /// The headline figures, each with its name.
    pub fn figures(&mut self, figures: &[(&str, String)]) -> &mut Page {
        let figure = |(name, value): &(&str, String)| {
            format!(
                "<div><dt>{}</dt><dd>{}</dd></div>",
                escape(name),
                escape(value)
            )
        };
        self.body += &format!(
            "<dl>{}</dl>\n",
            figures.iter().map(figure).collect::<String>()
        );
        self
    }

    pub fn table<Row: AsRef<[String]>>(
        &mut self,
        header: &[&str],
        rows: impl IntoIterator<Item = Row>,
    ) -> &mut Page {
        let rows = Vec::from_iter(rows);
        let has_long_cell = rows
            .iter()
            .flat_map(AsRef::as_ref)
            .any(|cell| cell.chars().count() > NARROW_CELL);
        let is_wide = header.len() > if has_long_cell { 2 } else { NARROW_COLUMNS };
        let head: String = header
            .iter()
            .map(|name| format!("<th>{}</th>", escape(name)))
            .collect();
        let cell = |(cell, name): (&String, &&str)| {
            format!("<td data-name=\"{}\">{}</td>", escape(name), escape(cell))
        };
        let row = |row: &Row| {
            format!(
                "<tr>{}</tr>",
                row.as_ref()
                    .iter()
                    .zip(header)
                    .map(cell)
                    .collect::<String>()
            )
        };
        self.body += &format!(
            "<div class=scroll><table{}><thead><tr>{head}</tr></thead>{}</table></div>\n",
            if is_wide { " class=wide" } else { "" },
            rows.iter().map(row).collect::<String>()
        );
        self
    }

    /// Pictures side by side, as many as fit. `size` is `charts`, `boards` or `patterns`.
    pub fn gallery(
        &mut self,
        size: &'static str,
        pictures: impl IntoIterator<Item = Html>,
    ) -> &mut Page {
        self.body += &format!(
            "<div class=\"gallery {size}\">{}</div>\n",
            pictures.into_iter().map(|html| html.0).collect::<String>()
        );
        self
    }

    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let Page {
            title,
            body,
            script,
        } = self;
        let scripts = if script.is_some() {
            "; script-src 'unsafe-inline'"
        } else {
            ""
        };
        let script = script
            .map(|code| format!("<script>\n{code}</script>"))
            .unwrap_or_default();
        let html = format!(
            "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width,initial-scale=1\">\n\
             <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:{scripts}\">\n\
             <link rel=icon href=data:,><title>{title}</title><style>{}</style>\n<main><h1>{title}</h1>\n{body}\
             <footer>Made by evalsmith {}</footer></main>{script}</html>\n",
            include_str!("report.css"),
            env!("CARGO_PKG_VERSION")
        );
        Output::save(path, html.as_bytes())
    }
}
