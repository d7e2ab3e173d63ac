//! Conversion between a type of `wit/` and the host's type for the same thing.

pub trait Convert<T> {
    fn convert(&self) -> T;
}

macro_rules! unchanged {
    ($($plain:ty),*) => {$(
        impl Convert<$plain> for $plain {
            fn convert(&self) -> $plain {
                self.clone()
            }
        }
    )*};
}

unchanged!(bool, u8, u32, u64, i64, f64, String);

impl<A: Convert<B> + ?Sized, B> Convert<B> for &A {
    fn convert(&self) -> B {
        A::convert(self)
    }
}

impl<A: Convert<B>, B> Convert<Vec<B>> for Vec<A> {
    fn convert(&self) -> Vec<B> {
        self.as_slice().convert()
    }
}

impl<A: Convert<B>, B> Convert<Vec<B>> for [A] {
    fn convert(&self) -> Vec<B> {
        self.iter().map(A::convert).collect()
    }
}

impl<A: Convert<B>, B> Convert<Option<B>> for Option<A> {
    fn convert(&self) -> Option<B> {
        self.as_ref().map(A::convert)
    }
}

impl<A: Convert<B>, B> Convert<Result<B, String>> for Result<A, String> {
    fn convert(&self) -> Result<B, String> {
        self.as_ref().map(A::convert).map_err(String::clone)
    }
}

/// Converts both ways between types that have the same fields or cases. Fields after a `+` are the host's alone, and
/// get their defaults. The first field may have two names, as in `rank = place`, with WIT's first. Any other difference
/// is a compile error, and calls for a conversion by hand.
macro_rules! alike {
    ($($kind:ident $($wit:ident)::+ = $($own:ident)::+ { $($members:tt)* })*) => {
        $(alike!(@$kind $($wit)::+, $($own)::+, $($members)*);)*
    };
    (@record $wit:ty, $own:ty, $in_wit:ident = $in_host:ident, $($field:ident),*) => {
        alike!(@impl $wit => $own, |from| Target { $in_host: from.$in_wit.convert(), $($field: from.$field.convert()),* });
        alike!(@impl $own => $wit, |from| Target { $in_wit: from.$in_host.convert(), $($field: from.$field.convert()),* });
    };
    (@record $wit:ty, $own:ty, $($field:ident),* $(+ $added:ident)*) => {
        alike!(@impl $wit => $own, |from| Target { $($field: from.$field.convert(),)* $($added: Default::default()),* });
        alike!(@impl $own => $wit, |from| Target { $($field: from.$field.convert()),* });
    };
    (@variant $wit:ty, $own:ty, $($case:ident $(($payload:ident))?),*) => {
        alike!(@impl $wit => $own, |from| match from { $(Self::$case $(($payload))? => Target::$case $(($payload.convert()))?),* });
        alike!(@impl $own => $wit, |from| match from { $(Self::$case $(($payload))? => Target::$case $(($payload.convert()))?),* });
    };
    (@impl $source:ty => $target:ty, |$from:ident| $conversion:expr) => {
        impl $crate::sandbox::convert::Convert<$target> for $source {
            fn convert(&self) -> $target {
                type Target = $target;
                let $from = self;
                $conversion
            }
        }
    };
}
pub(super) use alike;
