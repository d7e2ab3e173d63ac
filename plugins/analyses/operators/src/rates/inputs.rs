//! An operator's inputs, from the arguments of its slice or from the text of its marker.

use rpc_plugin_api::timeline::{Argument, ArgumentValue};
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DataType {
    /// As the packs' roofs name it.
    pub name: &'static str,
    pub bytes: u8,
}

/// PyTorch's profiler writes the names of C++, and a marker those of Python.
fn data_type(text: &str) -> Option<DataType> {
    let text = text.trim_start_matches("c10::").to_ascii_lowercase();
    let (name, bytes) = match text.as_str() {
        "double" | "float64" => ("FP64", 8),
        "float" | "float32" => ("FP32", 4),
        "half" | "float16" => ("FP16", 2),
        "bfloat16" => ("BF16", 2),
        "long int" | "long" | "int64" => ("INT64", 8),
        "int" | "int32" => ("INT32", 4),
        "short int" | "short" | "int16" => ("INT16", 2),
        "signed char" | "unsigned char" | "int8" | "uint8" => ("INT8", 1),
        "bool" => ("bool", 1),
        _ if text.starts_with("float8") => ("FP8", 1),
        _ => return None,
    };
    Some(DataType { name, bytes })
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tensor {
    pub dims: Vec<u64>,
    pub data_type: DataType,
    /// Fewer than its dimensions say, if it repeats its data along some of them.
    pub stored_elements: f64,
}

pub fn elements(dims: &[u64]) -> f64 {
    dims.iter().map(|&size| size as f64).product()
}

impl Tensor {
    pub fn bytes(&self) -> f64 {
        self.stored_elements * f64::from(self.data_type.bytes)
    }
}

/// Also where another program has saved it as `8.0` or `"8"`.
fn size(value: &Value) -> Option<u64> {
    let respelled = || value.as_f64().filter(|real| *real as u64 as f64 == *real).map(|real| real as u64);
    value.as_u64().or_else(respelled).or_else(|| value.as_str()?.parse().ok())
}

/// By position. What is no tensor, or has a type that is not known here, is None among the tensors.
#[derive(Default)]
pub struct Inputs {
    pub tensors: Vec<Option<Tensor>>,
    values: Vec<String>,
    /// One of them has dimensions, and a type whose size is not known.
    pub has_unknown_type: bool,
}

impl Inputs {
    pub fn of_arguments(arguments: &[Argument]) -> Self {
        let list = |name: &str| match arguments.iter().find(|argument| argument.name == name).map(|it| &it.value) {
            Some(ArgumentValue::Text(text)) => serde_json::from_str::<Vec<Value>>(text).unwrap_or_default(),
            _ => Vec::new(),
        };
        let numbers = |value: &Value| value.as_array()?.iter().map(size).collect::<Option<Vec<u64>>>();
        let (types, strides, mut inputs) = (list("input_types"), list("input_strides"), Self::default());
        for (at, dims) in list("input_dims").iter().map(numbers).enumerate() {
            let strides = strides.get(at).and_then(numbers).unwrap_or_default();
            inputs.push(dims, &strides, types.get(at).and_then(Value::as_str).unwrap_or_default());
        }
        inputs.values = list("input_values").iter().map(|it| it.as_str().unwrap_or_default().to_owned()).collect();
        inputs
    }

    /// From `(self=float32[20x10], mat2=float32[10x4])`, which has only the tensors.
    pub fn of_marker(text: &str) -> Self {
        let mut inputs = Self::default();
        for item in text.trim_start_matches('(').trim_end_matches(')').split(", ") {
            let value = item.split_once('=').map_or(item, |(_, value)| value);
            let (name, sizes) = value.strip_suffix(']').and_then(|it| it.split_once('[')).unwrap_or_default();
            let dims = sizes.split_terminator('x').map(|size| size.parse().ok()).collect();
            inputs.push(dims, &[], name);
        }
        inputs
    }

    fn push(&mut self, dims: Option<Vec<u64>>, strides: &[u64], type_name: &str) {
        let data_type = data_type(type_name);
        self.has_unknown_type |= data_type.is_none() && dims.as_ref().is_some_and(|dims| !dims.is_empty());
        self.tensors.push(dims.zip(data_type).map(|(dims, data_type)| {
            let stored = dims.iter().enumerate().filter(|(at, _)| strides.get(*at) != Some(&0));
            Tensor { stored_elements: stored.map(|(_, &size)| size as f64).product(), dims, data_type }
        }));
    }

    pub fn tensor(&self, at: usize) -> Option<&Tensor> {
        self.tensors.get(at)?.as_ref()
    }

    /// A number, a truth value or a list of those, as in `[2, 2]` or `[False, True]`.
    pub fn numbers(&self, at: usize) -> Option<Vec<u64>> {
        let number = |word: &str| match word.trim() {
            "True" => Some(1),
            "False" => Some(0),
            digits => digits.parse().ok(),
        };
        self.values.get(at)?.trim_matches(['[', ']']).split(',').map(number).collect()
    }

    pub fn is_set(&self, at: usize) -> Option<bool> {
        Some(*self.numbers(at)?.first()? != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_a_whole_number_in_any_spelling() {
        let values: Vec<Value> = serde_json::from_str(r#"[8, 8.0, "8", 8.5, -8]"#).unwrap();
        assert_eq!(values.iter().map(size).collect::<Vec<_>>(), [Some(8), Some(8), Some(8), None, None]);
    }
}
