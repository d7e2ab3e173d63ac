//! Puts an architecture's pack together from its ancestors and the additions to them.

use rpc_model::pack::Pack;
use rpc_model::{InputError, PackFault, PackFaults};

use crate::inherit::{self, required};
use crate::{PackSource, SourceFile, addition, locate};

#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub pack: &'a Pack,
    pub is_addition: bool,
    /// Empty for a pack that came as a component.
    pub files: &'a [SourceFile],
}

impl PackSource {
    pub fn layer(&self) -> Layer<'_> {
        Layer { pack: &self.pack, is_addition: self.adds_to.is_some(), files: &self.files }
    }
}

/// One pack from `layers`, the oldest first. An edit that has a fault is left out.
pub fn assemble(layers: &[Layer], faults: &mut PackFaults) -> Pack {
    let mut pack = layers.iter().fold(crate::empty(""), |parent, layer| {
        let child =
            if layer.is_addition { addition::as_child(layer.pack.clone(), &parent) } else { layer.pack.clone() };
        let mut own = PackFaults::default();
        let pack = inherit::inherit(parent, child, &mut own);
        faults.extend(
            own.into_iter().map(|fault| locate(fault, layer.files).in_file(format!("pack {}", layer.pack.name))),
        );
        pack
    });
    required::settle(&mut pack);
    pack
}

/// A fault of the assembled pack, in the youngest layer that has its keys.
pub fn locate_in_layers(fault: PackFault, layers: &[Layer]) -> PackFault {
    locate(fault, layers.iter().flat_map(|layer| layer.files))
}

/// One pack from a line of descent, the oldest ancestor first.
pub fn flatten(line: impl IntoIterator<Item = Pack>) -> Result<Pack, InputError> {
    let (line, mut faults) = (Vec::from_iter(line), PackFaults::default());
    let layers: Vec<_> = line.iter().map(|pack| Layer { pack, is_addition: false, files: &[] }).collect();
    let pack = assemble(&layers, &mut faults);
    faults.or(pack).map_err(PackFaults::into_error)
}
