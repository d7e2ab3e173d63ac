//! The formula language: its syntax tree and the arithmetic of its operators. `docs/extending/packs.md` describes it.

mod parse;
mod print;

pub use parse::{SyntaxError, parse};
pub use print::print;

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Number(f64),
    /// The name is as written: `TCC_HIT_sum` keeps its suffix.
    Counter {
        name: String,
        index: Option<Index>,
    },
    Fact(String),
    Dispatch(Property),
    /// A `let`, or a metric if it has a dot.
    Name(String),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    If(Box<[Expr; 3]>),
    Either(Vec<Expr>),
    Over {
        combine: Binary,
        dimension: String,
        body: Box<Expr>,
    },
}

impl Expr {
    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Expr::Unary(_, operand) | Expr::Over { body: operand, .. } => vec![operand],
            Expr::Binary(_, left, right) => vec![left, right],
            Expr::If(parts) => parts.iter().collect(),
            Expr::Either(alternatives) => alternatives.iter().collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Index {
    Fixed(u32),
    Along(String),
}

/// What a formula can read of a dispatch, beside its counters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Property {
    Duration,
    GridSize,
    WorkgroupSize,
    LdsBytes,
    ScratchBytes,
    ArchVgprs,
    AccumVgprs,
    /// 0 in the formats that have no such column.
    RecordedAccumVgprs,
    Sgprs,
    Recording(RecordingProperty),
    Compiled(CompiledProperty),
}

/// What the compiler says of a dispatch's kernel. Each is 0 where its code object is not at hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CompiledProperty {
    /// 1 where it is at hand.
    Known,
    Vgprs,
    /// 1 where the code object tells the VGPRs from the AGPRs, so that the next is known.
    KnowsArchVgprs,
    ArchVgprs,
    Agprs,
    VgprBlocks,
    Sgprs,
    VgprSpills,
    SgprSpills,
    WaveSize,
}

/// What is the same for all dispatches of a recording. Each is 0 where it is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RecordingProperty {
    MostArchVgprs,
    MostAccumVgprs,
    VgprStep,
    SdkVersion,
    RocmVersion,
}

const PROPERTIES: [(&str, Property); 24] = [
    ("dispatch.duration_ns", Property::Duration),
    ("dispatch.grid_size", Property::GridSize),
    ("dispatch.workgroup_size", Property::WorkgroupSize),
    ("dispatch.lds_bytes", Property::LdsBytes),
    ("dispatch.scratch_bytes", Property::ScratchBytes),
    ("dispatch.arch_vgprs", Property::ArchVgprs),
    ("dispatch.accum_vgprs", Property::AccumVgprs),
    ("dispatch.recorded_accum_vgprs", Property::RecordedAccumVgprs),
    ("dispatch.sgprs", Property::Sgprs),
    ("recording.most_arch_vgprs", Property::Recording(RecordingProperty::MostArchVgprs)),
    ("recording.most_accum_vgprs", Property::Recording(RecordingProperty::MostAccumVgprs)),
    ("recording.vgpr_step", Property::Recording(RecordingProperty::VgprStep)),
    ("recording.sdk_version", Property::Recording(RecordingProperty::SdkVersion)),
    ("recording.rocm_version", Property::Recording(RecordingProperty::RocmVersion)),
    ("compiled.known", Property::Compiled(CompiledProperty::Known)),
    ("compiled.vgprs", Property::Compiled(CompiledProperty::Vgprs)),
    ("compiled.knows_arch_vgprs", Property::Compiled(CompiledProperty::KnowsArchVgprs)),
    ("compiled.arch_vgprs", Property::Compiled(CompiledProperty::ArchVgprs)),
    ("compiled.agprs", Property::Compiled(CompiledProperty::Agprs)),
    ("compiled.vgpr_blocks", Property::Compiled(CompiledProperty::VgprBlocks)),
    ("compiled.sgprs", Property::Compiled(CompiledProperty::Sgprs)),
    ("compiled.vgpr_spills", Property::Compiled(CompiledProperty::VgprSpills)),
    ("compiled.sgpr_spills", Property::Compiled(CompiledProperty::SgprSpills)),
    ("compiled.wave_size", Property::Compiled(CompiledProperty::WaveSize)),
];

impl Property {
    pub fn all() -> impl Iterator<Item = Self> {
        PROPERTIES.into_iter().map(|(_, property)| property)
    }

    pub fn name(self) -> &'static str {
        spelling(&PROPERTIES, self).expect("every property is listed")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
    Floor,
    Ceil,
    Round,
    NonNegative,
}

const UNARY_FUNCTIONS: [(&str, Unary); 5] = [
    ("abs", Unary::Abs),
    ("floor", Unary::Floor),
    ("ceil", Unary::Ceil),
    ("round", Unary::Round),
    ("non_negative", Unary::NonNegative),
];

impl Unary {
    /// NaN stands for a missing value, and stays NaN.
    #[inline]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Unary::Negate => -x,
            Unary::Abs => x.abs(),
            Unary::Floor => x.floor(),
            Unary::Ceil => x.ceil(),
            Unary::Round => x.round(),
            Unary::NonNegative if x < 0.0 => 0.0,
            Unary::NonNegative => x,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Min,
    Max,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

/// The infix operators, from the loosest to the tightest.
const PRECEDENCE: [&[(&str, Binary)]; 5] = [
    &[("or", Binary::Or)],
    &[("and", Binary::And)],
    &[
        ("<", Binary::Less),
        ("<=", Binary::LessOrEqual),
        (">", Binary::Greater),
        (">=", Binary::GreaterOrEqual),
        ("==", Binary::Equal),
        ("!=", Binary::NotEqual),
    ],
    &[("+", Binary::Add), ("-", Binary::Subtract)],
    &[("*", Binary::Multiply), ("/", Binary::Divide)],
];

const BINARY_FUNCTIONS: [(&str, Binary); 3] = [("min", Binary::Min), ("max", Binary::Max), ("mod", Binary::Modulo)];
const REDUCTIONS: [(&str, Binary); 3] =
    [("sum_over", Binary::Add), ("min_over", Binary::Min), ("max_over", Binary::Max)];

impl Binary {
    /// NaN stands for a missing value, and stays NaN. Division by zero and overflow give NaN too.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let result = match self {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => a / b,
            Binary::Modulo => a % b,
            _ if a.is_nan() || b.is_nan() => f64::NAN,
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            Binary::Less => f64::from(a < b),
            Binary::LessOrEqual => f64::from(a <= b),
            Binary::Greater => f64::from(a > b),
            Binary::GreaterOrEqual => f64::from(a >= b),
            Binary::Equal => f64::from(a == b),
            Binary::NotEqual => f64::from(a != b),
            Binary::And => f64::from(a != 0.0 && b != 0.0),
            Binary::Or => f64::from(a != 0.0 || b != 0.0),
        };
        if result.is_finite() { result } else { f64::NAN }
    }
}

/// The value of `if(test, yes, no)`.
#[inline]
pub fn choose(test: f64, yes: f64, no: f64) -> f64 {
    match test {
        0.0 => no,
        _ if test.is_nan() => f64::NAN,
        _ => yes,
    }
}

fn meaning<T: Copy>(words: &[(&str, T)], word: &str) -> Option<T> {
    words.iter().find(|(known, _)| *known == word).map(|(_, meaning)| *meaning)
}

fn spelling<T: PartialEq>(words: &[(&'static str, T)], meaning: T) -> Option<&'static str> {
    words.iter().find(|(_, known)| *known == meaning).map(|(word, _)| *word)
}
