//! The HTML around the data: the page's style and script, and the policy that lets nothing else run or load.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rpc_plugin_api::{Result, TextSink};
use sha2::{Digest, Sha256};

macro_rules! page_files {
    ($($path:literal),* $(,)?) => { concat!($(include_str!(concat!("../page/", $path))),*) };
}

const TEMPLATE: &str = page_files!("index.html");
const STYLE: &str = page_files!(
    "theme.css",
    "frame/frame.css",
    "views/views.css",
    "views/listing.css",
    "charts/charts.css",
    "timeline/timeline.css"
);
/// They become one module, so their top-level names must differ. `main.js` runs the others, and comes last.
const MODULES: &str = page_files!(
    "data.js",
    "elements.js",
    "names.js",
    "units.js",
    "wording.js",
    "charts/bars.js",
    "charts/diagram.js",
    "charts/export.js",
    "charts/figure.js",
    "charts/flame.js",
    "charts/heat-map.js",
    "charts/labels.js",
    "charts/lines.js",
    "charts/plot.js",
    "charts/points.js",
    "charts/roofs.js",
    "charts/scale.js",
    "charts/scatter.js",
    "charts/series.js",
    "charts/tooltip.js",
    "frame/dispatches.js",
    "frame/evidence.js",
    "frame/header.js",
    "frame/instructions.js",
    "frame/memory.js",
    "frame/picker.js",
    "frame/place.js",
    "frame/scope.js",
    "frame/tabs.js",
    "timeline/details.js",
    "timeline/lanes.js",
    "timeline/painting.js",
    "timeline/stacks.js",
    "timeline/states.js",
    "timeline/timeline.js",
    "views/branches.js",
    "views/cells.js",
    "views/cited.js",
    "views/finding.js",
    "views/listing.js",
    "views/pane.js",
    "views/table.js",
    "views/view.js",
    "main.js",
);

/// A file on disk cannot import from itself, so the modules are joined and their imports dropped.
fn script() -> String {
    let mut in_import = false;
    let is_kept = |line: &&str| {
        let dropped = in_import || line.starts_with("import ");
        in_import = dropped && !line.ends_with(';');
        !dropped
    };
    MODULES.lines().filter(is_kept).flat_map(|line| [line, "\n"]).collect()
}

fn policy(style: &str, script: &str) -> String {
    let [style, script] = [style, script].map(|source| STANDARD.encode(Sha256::digest(source)));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; img-src data:; \
         base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
}

pub struct Document {
    sink: TextSink,
    /// What follows the data.
    end: String,
    /// Those of the blocks so far.
    pub bytes: usize,
}

impl Document {
    pub fn begin(mut sink: TextSink) -> Self {
        // A browser hashes the text after it has made every line end a line feed.
        let (style, script) = (STYLE.replace('\r', ""), script());
        let (start, end) = TEMPLATE.split_once("<!-- data -->").unwrap_or((TEMPLATE, ""));
        let start = start.replace("{policy}", &policy(&style, &script));
        sink.push(&start.replace("<!-- style -->", &format!("<style>{style}</style>")));
        Self {
            sink,
            bytes: 0,
            end: end.replace("<!-- script -->", &format!("<script type=\"module\">{script}</script>")),
        }
    }

    /// An array of JSON texts, which the browser does not run.
    pub fn block(&mut self, id: &str, items: impl IntoIterator<Item = Result<String>>) -> Result<()> {
        write!(self.sink, "<script type=\"application/json\" id=\"{id}\">[");
        for (position, item) in items.into_iter().enumerate() {
            self.sink.push(if position == 0 { "" } else { ",\n" });
            // Only these two can end a script element, or change where it ends.
            let item = item?.replace("</", "<\\/").replace("<!", "<\\u0021");
            self.bytes += item.len() + 2;
            self.sink.push(&item);
        }
        self.sink.line("]</script>");
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.sink.push(&self.end);
        self.sink.finish()
    }
}
