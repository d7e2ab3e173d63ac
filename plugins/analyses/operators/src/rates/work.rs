//! The operations and bytes that an operator needs, from the shapes of its inputs.
//!
//! Each tensor counts once, so the bytes are the least that any kernel could move.

use super::inputs::{DataType, Inputs, Tensor, elements};

/// Each has its output in the shape of its broadcast inputs. A trailing `_` makes the form that works in place.
const ELEMENTWISE: &str = "abs add addcdiv addcmul bitwise_and bitwise_not bitwise_or clamp clamp_max clamp_min cos div \
    elu erf exp gelu gelu_backward hardtanh leaky_relu lerp log masked_fill maximum minimum mul neg pow reciprocal relu \
    rsqrt rsub sigmoid sigmoid_backward silu silu_backward sin sqrt sub tanh tanh_backward threshold_backward where";
const COMPARISONS: &str = "eq ge gt le lt ne";

/// How an operator's work follows from its inputs. The numbers are positions among those.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Model {
    /// With `left` at 1, the input at 0 is added to the product.
    Product {
        left: usize,
    },
    Convolution,
    ConvolutionBackward,
    /// With `query` at 1 it is the backward pass, and the output's gradient is at 0.
    Attention {
        query: usize,
        is_causal: usize,
    },
    Elementwise,
    Comparison,
    /// It writes its first input without reading it.
    Overwrite,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Work {
    pub flops: f64,
    pub bytes: f64,
    pub data_type: DataType,
    pub shape: String,
    /// M, N and K of a matrix product.
    pub sides: Option<[u64; 3]>,
}

fn shape_of<'a>(tensors: impl IntoIterator<Item = &'a Tensor>) -> String {
    let dims = |tensor: &Tensor| tensor.dims.iter().map(u64::to_string).collect::<Vec<_>>().join("x");
    tensors.into_iter().map(dims).collect::<Vec<_>>().join(", ")
}

impl Model {
    pub fn of(operator: &str) -> Option<Self> {
        let name = operator.strip_prefix("aten::")?;
        let is_among = |names: &str| names.split_whitespace().any(|it| it == name.strip_suffix('_').unwrap_or(name));
        Some(match name {
            "mm" | "bmm" | "_int_mm" | "_scaled_mm" => Self::Product { left: 0 },
            "addmm" | "baddbmm" | "_addmm_activation" => Self::Product { left: 1 },
            "convolution" => Self::Convolution,
            "convolution_backward" => Self::ConvolutionBackward,
            "_flash_attention_forward" => Self::Attention { query: 0, is_causal: 8 },
            "_flash_attention_backward" => Self::Attention { query: 1, is_causal: 11 },
            "_efficient_attention_forward" => Self::Attention { query: 0, is_causal: 9 },
            "_efficient_attention_backward" => Self::Attention { query: 1, is_causal: 14 },
            "copy_" | "fill_" => Self::Overwrite,
            _ if is_among(ELEMENTWISE) => Self::Elementwise,
            _ if is_among(COMPARISONS) => Self::Comparison,
            _ => return None,
        })
    }

    /// Such an operator can use the matrix cores. The operators that it calls only prepare its data, and count as it.
    pub fn is_of_matrices(self) -> bool {
        !matches!(self, Self::Elementwise | Self::Comparison | Self::Overwrite)
    }

    /// None if the inputs do not tell.
    pub fn work(self, inputs: &Inputs) -> Option<Work> {
        let work = match self {
            Self::Product { left } => product(inputs, left),
            Self::Convolution => convolution(inputs),
            Self::ConvolutionBackward => convolution_backward(inputs),
            Self::Attention { query, is_causal } => attention(inputs, query, inputs.is_set(is_causal)?),
            Self::Elementwise | Self::Comparison | Self::Overwrite => elementwise(inputs, self),
        };
        work.filter(|work| work.bytes > 0.0 && work.bytes.is_finite() && work.flops.is_finite())
    }
}

fn product(inputs: &Inputs, left: usize) -> Option<Work> {
    let (a, b) = (inputs.tensor(left)?, inputs.tensor(left + 1)?);
    let ([batch @ .., m, k], [.., inner, n]) = (a.dims.as_slice(), b.dims.as_slice()) else { return None };
    let bias = inputs.tensor(0).filter(|_| left == 1);
    let outputs = elements(batch) * elements(&[*m, *n]);
    (k == inner).then(|| Work {
        flops: outputs * (2.0 * *k as f64 + if bias.is_some() { 1.0 } else { 0.0 }),
        bytes: a.bytes() + b.bytes() + bias.map_or(0.0, Tensor::bytes) + outputs * f64::from(a.data_type.bytes),
        data_type: a.data_type,
        shape: shape_of([a, b]),
        sides: Some([*m, *n, *k]),
    })
}

/// Each element of the output meets the weights of one channel. In a transposed convolution each of the input does.
fn convolution_flops(input: &Tensor, weights: &Tensor, outputs: f64, is_transposed: bool) -> Option<f64> {
    Some(2.0 * if is_transposed { elements(&input.dims) } else { outputs } * elements(weights.dims.get(1..)?))
}

/// Of `input, weight, bias, stride, padding, dilation, transposed, output_padding, groups`.
fn convolution(inputs: &Inputs) -> Option<Work> {
    let (input, weights, bias, is_transposed) =
        (inputs.tensor(0)?, inputs.tensor(1)?, inputs.tensor(2), inputs.is_set(6)?);
    let ([batch, _, sizes @ ..], [first, second, window @ ..]) = (&input.dims[..], &weights.dims[..]) else {
        return None;
    };
    // One number stands for all axes.
    let setting =
        |at: usize, axis: usize| inputs.numbers(at).and_then(|all| Some(*all.get(axis).or(all.first())? as f64));
    let channels = if is_transposed { *second as f64 * setting(8, 0)? } else { *first as f64 };
    let mut outputs = *batch as f64 * channels;
    for (axis, (&size, &window)) in sizes.iter().zip(window).enumerate() {
        let (stride, padding) = (setting(3, axis)?, setting(4, axis)?);
        let reach = setting(5, axis)? * (window as f64 - 1.0) + 1.0;
        outputs *= if is_transposed {
            (size as f64 - 1.0) * stride - 2.0 * padding + reach + setting(7, axis)?
        } else {
            ((size as f64 + 2.0 * padding - reach) / stride).floor() + 1.0
        }
        .max(0.0);
    }
    let strides = inputs.numbers(3)?.iter().map(u64::to_string).collect::<Vec<_>>().join("x");
    Some(Work {
        flops: convolution_flops(input, weights, outputs, is_transposed)? + bias.map_or(0.0, |_| outputs),
        bytes: input.bytes()
            + weights.bytes()
            + bias.map_or(0.0, Tensor::bytes)
            + outputs * f64::from(input.data_type.bytes),
        data_type: input.data_type,
        shape: format!("{}, stride {strides}", shape_of([input, weights])),
        sides: None,
    })
}

/// Of `grad_output, input, weight, …`. The gradients of the input and of the weights each cost a forward pass.
fn convolution_backward(inputs: &Inputs) -> Option<Work> {
    let (gradient, input, weights) = (inputs.tensor(0)?, inputs.tensor(1)?, inputs.tensor(2)?);
    let [of_input, of_weights, of_bias] = <[u64; 3]>::try_from(inputs.numbers(10)?).ok()?.map(|it| it.min(1) as f64);
    let (outputs, passes) = (elements(&gradient.dims), of_input + of_weights);
    Some(Work {
        flops: passes * convolution_flops(input, weights, outputs, inputs.is_set(7)?)? + of_bias * outputs,
        bytes: gradient.bytes() + passes * (input.bytes() + weights.bytes()),
        data_type: input.data_type,
        shape: shape_of([gradient, input, weights]),
        sides: None,
    })
}

/// The tensors are batch × sequence × heads × width. Those of sequences with several lengths are not modelled.
fn attention(inputs: &Inputs, at: usize, is_causal: bool) -> Option<Work> {
    let (query, key, value) = (inputs.tensor(at)?, inputs.tensor(at + 1)?, inputs.tensor(at + 2)?);
    let dims = |tensor: &Tensor| Some(<[u64; 4]>::try_from(tensor.dims.as_slice()).ok()?.map(|size| size as f64));
    let ([batch, queries, heads, width], [_, keys, key_heads, value_width]) = (dims(query)?, dims(value)?);
    // Which part of an oblong matrix is masked depends on the kernel.
    if is_causal && queries != keys {
        return None;
    }
    let (pairs, output) = (batch * heads * queries * keys, batch * heads * queries * value_width);
    let bytes = query.bytes() + key.bytes() + value.bytes() + output * f64::from(query.data_type.bytes);
    let (flops, bytes) = if at == 0 {
        (2.0 * pairs * (width + value_width), bytes)
    } else {
        // It computes the scores again, and each tensor has a gradient.
        let shared_heads = batch * keys * (width + value_width) * (heads - key_heads);
        (2.0 * pairs * (3.0 * width + 2.0 * value_width) + shared_heads, 2.0 * bytes)
    };
    Some(Work {
        flops: if is_causal { flops / 2.0 } else { flops },
        bytes,
        data_type: query.data_type,
        shape: shape_of([query, key]) + if is_causal { ", causal" } else { "" },
        sides: None,
    })
}

fn elementwise(inputs: &Inputs, model: Model) -> Option<Work> {
    // A tensor without dimensions is a plain number, which does not decide the output's type.
    let tensors: Vec<&Tensor> = inputs.tensors.iter().flatten().filter(|tensor| !tensor.dims.is_empty()).collect();
    let first = *tensors.first().filter(|_| !inputs.has_unknown_type)?;
    let axes = tensors.iter().map(|tensor| tensor.dims.len()).max()?;
    let size =
        |axis: usize| tensors.iter().filter_map(|it| it.dims.iter().rev().nth(axis)).max().map_or(1.0, |&it| it as f64);
    let outputs: f64 = (0..axes).map(size).product();
    let is_float = |data_type: &DataType| data_type.name.contains('F');
    let widest = tensors.iter().map(|tensor| tensor.data_type).max_by_key(|it| (is_float(it), it.bytes))?;
    let read: f64 = tensors.iter().map(|tensor| tensor.bytes()).sum();
    let (bytes, data_type) = match model {
        Model::Overwrite => (read, first.data_type),
        Model::Comparison => (read + outputs, widest),
        _ => (read + outputs * f64::from(widest.bytes), widest),
    };
    Some(Work { flops: outputs, bytes, data_type, shape: shape_of(tensors), sides: None })
}
