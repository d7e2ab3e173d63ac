//! Lays a value out in memory as the Component Model's canonical ABI prescribes.
//!
//! The WIT type decides what is stored. It picks its fields by name, so the host's type may have more.

use serde::Serialize;
use serde::de::Deserialize;
use serde_json::Value;
use wit_parser::{Int, Resolve, SizeAlign, Type, TypeDefKind, TypeId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A 32-bit memory image that holds `value` as each of `types`, and the address of each.
pub fn lay_out(resolve: &Resolve, types: &[TypeId], value: &impl Serialize) -> Result<(Vec<u8>, Vec<usize>)> {
    let mut sizes = SizeAlign::default();
    sizes.fill(resolve);
    let mut image = Image { resolve, sizes: &sizes, memory: Vec::new() };
    let (value, mut addresses) = (serde_json::to_value(value)?, Vec::new());
    for of_type in types.iter().copied().map(Type::Id) {
        let address = image.allocate(&of_type, 1);
        image.store(&of_type, &value, address)?;
        addresses.push(address);
    }
    Ok((image.memory, addresses))
}

struct Image<'a> {
    resolve: &'a Resolve,
    sizes: &'a SizeAlign,
    memory: Vec<u8>,
}

impl<'a> Image<'a> {
    fn allocate(&mut self, element: &Type, count: usize) -> usize {
        let address = self.memory.len().next_multiple_of(self.sizes.align(element).align_wasm32());
        self.memory.resize(address + count * self.sizes.size(element).size_wasm32(), 0);
        address
    }

    fn put(&mut self, address: usize, bytes: &[u8]) {
        self.memory[address..][..bytes.len()].copy_from_slice(bytes);
    }

    fn put_slice(&mut self, address: usize, start: usize, length: usize) -> Result<()> {
        self.put(address, &u32::try_from(start)?.to_le_bytes());
        self.put(address + 4, &u32::try_from(length)?.to_le_bytes());
        Ok(())
    }

    fn store(&mut self, of_type: &Type, value: &Value, address: usize) -> Result<()> {
        match of_type {
            Type::Bool => self.put(address, &[bool::deserialize(value)?.into()]),
            Type::U8 => self.put(address, &[u8::deserialize(value)?]),
            Type::U32 => self.put(address, &u32::deserialize(value)?.to_le_bytes()),
            Type::U64 => self.put(address, &u64::deserialize(value)?.to_le_bytes()),
            // JSON has `null` for a number that is not finite, such as a limit that is never reached.
            Type::F64 => self.put(address, &value.as_f64().unwrap_or(f64::INFINITY).to_le_bytes()),
            Type::String => {
                let text = <&str>::deserialize(value)?;
                let start = self.allocate(&Type::U8, text.len());
                self.put(start, text.as_bytes());
                self.put_slice(address, start, text.len())?;
            }
            Type::Id(id) => self.store_defined(&self.resolve.types[*id].kind, value, address)?,
            other => return Err(format!("a pack cannot hold a {other:?}").into()),
        }
        Ok(())
    }

    fn store_defined(&mut self, kind: &'a TypeDefKind, value: &Value, address: usize) -> Result<()> {
        match kind {
            TypeDefKind::Type(alias) => self.store(alias, value, address),
            TypeDefKind::Record(record) => {
                let offsets = self.sizes.field_offsets(record.fields.iter().map(|field| &field.ty));
                record.fields.iter().zip(offsets).try_for_each(|(field, (offset, of_type))| {
                    let value = value.get(field.name.replace('-', "_")).ok_or(format!("{} is missing", field.name))?;
                    self.store(of_type, value, address + offset.size_wasm32())
                })
            }
            TypeDefKind::List(element) => {
                let items = value.as_array().ok_or("a list is missing")?;
                let (start, size) = (self.allocate(element, items.len()), self.sizes.size(element).size_wasm32());
                self.put_slice(address, start, items.len())?;
                items.iter().enumerate().try_for_each(|(index, item)| self.store(element, item, start + index * size))
            }
            TypeDefKind::Option(payload) => {
                self.store_case(&[None, Some(payload)], usize::from(!value.is_null()), value, address)
            }
            TypeDefKind::Enum(cases) => {
                let (case, _) = find_case(cases.cases.iter().map(|case| &case.name), value)?;
                self.store_case(&vec![None; cases.cases.len()], case, value, address)
            }
            TypeDefKind::Variant(variant) => {
                let (case, payload) = find_case(variant.cases.iter().map(|case| &case.name), value)?;
                let payloads: Vec<_> = variant.cases.iter().map(|case| case.ty.as_ref()).collect();
                self.store_case(&payloads, case, payload, address)
            }
            other => Err(format!("a pack cannot hold a {}", other.as_str()).into()),
        }
    }

    /// None of the contract's variants has over 256 cases, so a tag is one byte.
    fn store_case(&mut self, payloads: &[Option<&'a Type>], case: usize, value: &Value, address: usize) -> Result<()> {
        self.put(address, &[u8::try_from(case)?]);
        let offset = self.sizes.payload_offset(Int::U8, payloads.iter().copied()).size_wasm32();
        payloads[case].map_or(Ok(()), |payload| self.store(payload, value, address + offset))
    }
}

/// The position of a value's case among `names`, and its payload. Serde writes `"AtEnd"` or `{"AtLeast": payload}`.
fn find_case<'a, 'v>(mut names: impl Iterator<Item = &'a String>, value: &'v Value) -> Result<(usize, &'v Value)> {
    let (case, payload) = match value.as_object().and_then(|object| object.iter().next()) {
        Some((case, payload)) => (case.as_str(), payload),
        None => (<&str>::deserialize(value)?, value),
    };
    let position = names.position(|name| name.replace('-', "").eq_ignore_ascii_case(case));
    Ok((position.ok_or(format!("the contract has no case {case}"))?, payload))
}
