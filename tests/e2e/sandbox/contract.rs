//! What is released of `wit/` never changes, so that built components go on loading.

use std::collections::BTreeSet;

use wit_parser::{Function, Handle, Resolve, Type, TypeDefKind, TypeOwner, WorldItem};

use super::guest::{EMIT, plugin_for_contract, writer};
use crate::two_kernels::two_kernels;

/// A line for each released type and function. A release adds its lines; none is ever changed or removed.
const RELEASED: &str = include_str!("released-contract.txt");

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

struct Contract(Resolve);

impl Contract {
    fn of_today() -> Self {
        let mut resolve = Resolve::default();
        resolve.push_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/wit")).unwrap();
        Self(resolve)
    }

    fn optional(&self, of: Option<Type>) -> String {
        of.map_or("_".into(), |of| self.reference(of))
    }

    /// A named type goes by the interface that defines it.
    fn reference(&self, of: Type) -> String {
        let Type::Id(id) = of else { return format!("{of:?}").to_lowercase() };
        let definition = &self.0.types[id];
        match (&definition.kind, &definition.name, definition.owner) {
            (TypeDefKind::Type(used), ..) => self.reference(*used),
            (_, Some(name), TypeOwner::Interface(owner)) => {
                format!("{}.{name}", self.0.interfaces[owner].name.as_ref().unwrap())
            }
            (kind, ..) => self.shape(kind),
        }
    }

    fn shape(&self, kind: &TypeDefKind) -> String {
        let parts = match kind {
            TypeDefKind::Record(it) => {
                joined(it.fields.iter().map(|it| format!("{}: {}", it.name, self.reference(it.ty))))
            }
            TypeDefKind::Variant(it) => {
                joined(it.cases.iter().map(|it| format!("{}: {}", it.name, self.optional(it.ty))))
            }
            TypeDefKind::Enum(it) => joined(it.cases.iter().map(|case| case.name.clone())),
            TypeDefKind::Flags(it) => joined(it.flags.iter().map(|flag| flag.name.clone())),
            TypeDefKind::Tuple(it) => joined(it.types.iter().map(|item| self.reference(*item))),
            TypeDefKind::Result(it) => format!("{}, {}", self.optional(it.ok), self.optional(it.err)),
            TypeDefKind::List(item) | TypeDefKind::Option(item) => self.reference(*item),
            TypeDefKind::Handle(Handle::Own(id) | Handle::Borrow(id)) => self.reference(Type::Id(*id)),
            TypeDefKind::Resource => String::new(),
            other => panic!("the contract has had no {} before", other.as_str()),
        };
        format!("{}({parts})", kind.as_str())
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = joined(function.params.iter().map(|parameter| self.reference(parameter.ty)));
        format!("{}({parameters}) -> {}", function.name, self.optional(function.result))
    }

    fn lines(&self) -> BTreeSet<String> {
        let mut lines = BTreeSet::new();
        for (id, definition) in self.0.types.iter() {
            if definition.name.is_some() && !matches!(definition.kind, TypeDefKind::Type(_)) {
                lines.insert(format!("{} = {}", self.reference(Type::Id(id)), self.shape(&definition.kind)));
            }
        }
        for (_, interface) in self.0.interfaces.iter() {
            let name = interface.name.as_ref().unwrap();
            lines.extend(interface.functions.values().map(|function| format!("{name}.{}", self.signature(function))));
        }
        for (_, world) in self.0.worlds.iter() {
            for (key, export) in &world.exports {
                let exported = match export {
                    WorldItem::Function(function) => self.signature(function),
                    _ => self.0.name_world_key(key).split('@').next().unwrap().to_owned(),
                };
                lines.insert(format!("world {} exports {exported}", world.name));
            }
        }
        lines
    }
}

#[test]
fn no_released_type_or_function_has_changed_and_each_new_one_is_recorded() {
    let today = Contract::of_today().lines();
    let listing = concat!(env!("CARGO_TARGET_TMPDIR"), "/contract.txt");
    std::fs::write(listing, today.iter().flat_map(|line| [line, "\n"]).collect::<String>()).unwrap();
    let released: BTreeSet<_> = RELEASED.lines().map(str::to_owned).collect();
    let broken: Vec<_> = released.difference(&today).collect();
    assert!(broken.is_empty(), "built plugins rely on these, so add new ones beside them: {broken:#?}");
    assert!(
        today == released,
        "the contract grew: raise its minor version, and copy {listing} to released-contract.txt"
    );
}

#[test]
fn manifests_are_held_against_the_version_of_the_contract() {
    let contract = Contract::of_today();
    let (_, package) = contract.0.packages.iter().next().unwrap();
    assert_eq!(package.name.version, Some(rpc_pack::API_VERSION));
}

#[test]
fn a_plugin_links_with_any_minor_version_that_has_its_functions_and_with_no_other_major() {
    let (scratch, manifest) = (two_kernels(), writer("mine", "file"));
    scratch.write("minor.wasm", plugin_for_contract("1.99.0", &manifest, "linked", EMIT));
    scratch.write("major.wasm", plugin_for_contract("2.0.0", &manifest, "", EMIT));
    scratch.rpc("plugins install minor.wasm").text();
    scratch.rpc("plugins install major.wasm").assert_refused(&["it imports what this rpc does not offer", "@2.0.0"]);
    assert_eq!(scratch.rpc("analyze -p w -b 0 --output-format mine --output-name -").text(), "linked");
}
