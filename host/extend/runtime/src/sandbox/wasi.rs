//! WASI 0.2 with nothing granted, for toolchains that import it whether or not it is used.
//!
//! A plugin may print, read the clocks and draw random numbers. Every other call gets the empty or refusing value of its
//! type, so `rpc` holds no code that could open a file or a socket for a plugin.

use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, Linker, Resource, ResourceAny, ResourceType, Type, Val};
use wasmtime::{Result, StoreContextMut, bail, ensure};

use super::Guest;

const LOG_BYTES: usize = 1 << 20;
/// What a stream says that it takes in one write.
const WRITE_BYTES: u64 = 4096;
const MOST_RANDOM_BYTES: u64 = 1 << 20;
/// The cases of WASI's errors that say "not granted": that of files, that of sockets, and that of streams.
const REFUSALS: [&str; 3] = ["access", "access-denied", "closed"];

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Every resource of WASI: a stream, a network or a pollable. Nothing stands behind it.
struct Hollow;

type Store<'a> = StoreContextMut<'a, Guest>;

/// The start of what went to standard output and standard error.
#[derive(Default)]
pub struct Printed(Vec<u8>);

impl Printed {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }

    fn add(&mut self, values: &[Val]) {
        let bytes = values.iter().filter_map(|value| if let Val::U8(byte) = value { Some(*byte) } else { None });
        self.0.extend(bytes.take(LOG_BYTES - self.0.len()));
    }
}

/// Defines what `component` imports of WASI 0.2.
pub fn add_to_linker(linker: &mut Linker<Guest>, component: &Component) -> Result<()> {
    let (engine, component) = (component.engine(), component.component_type());
    for (name, import) in component.imports(engine) {
        let interface = name.strip_prefix("wasi:").and_then(|name| name.split_once("@0.2."));
        let (Some((interface, _)), ComponentItem::ComponentInstance(items)) = (interface, import.ty) else { continue };
        let mut instance = linker.instance(name)?;
        for (name, item) in items.exports(engine) {
            let path = format!("{interface}#{name}");
            match item.ty {
                ComponentItem::Resource(_) => {
                    instance.resource(name, ResourceType::host::<Hollow>(), |mut store, number| {
                        Ok(store.data_mut().handles.delete(Resource::<Hollow>::new_own(number)).map(drop)?)
                    })?
                }
                ComponentItem::ComponentFunc(_) => {
                    instance.func_new(name, move |mut store, ty, arguments, results| {
                        release(&mut store, arguments)?;
                        let special = answer(&mut store, &path, arguments)?;
                        if let (Some(result), Some(ty)) = (results.first_mut(), ty.results().next()) {
                            *result = special.map_or_else(|| nothing(&mut store, &ty), Ok)?;
                        }
                        store.data().deadline.check()
                    })?
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// The result of a call that does something.
fn answer(store: &mut Store, path: &str, arguments: &[Val]) -> Result<Option<Val>> {
    let (interface, function) = path.split_once('#').unwrap_or_default();
    let done = Val::Result(Ok(None));
    Ok(Some(match (interface, function.strip_prefix("[method]output-stream.").unwrap_or(function), arguments) {
        ("cli/exit", ..) => bail!("it exited"),
        // A sleeping plugin runs no code, so it would never meet its deadline.
        ("clocks/monotonic-clock", "subscribe-duration" | "subscribe-instant", _) => {
            bail!("it tried to sleep, which plugins may not")
        }
        ("clocks/monotonic-clock", "now", _) => Val::U64(STARTED.elapsed().as_nanos() as u64),
        ("clocks/monotonic-clock", "resolution", _) => Val::U64(1),
        ("clocks/wall-clock", "now", _) => datetime(SystemTime::UNIX_EPOCH.elapsed()?),
        ("clocks/wall-clock", "resolution", _) => datetime(Duration::from_nanos(1)),
        ("io/poll", "[method]pollable.ready", _) => Val::Bool(true),
        ("io/poll", "poll", [Val::List(all)]) => Val::List((0..all.len() as u32).map(Val::U32).collect()),
        ("io/streams", "check-write", _) => Val::Result(Ok(Some(Box::new(Val::U64(WRITE_BYTES))))),
        ("io/streams", "write" | "blocking-write-and-flush", [_, Val::List(bytes)]) => {
            store.data_mut().printed.add(bytes);
            done
        }
        ("io/streams", "flush" | "blocking-flush" | "write-zeroes" | "blocking-write-zeroes-and-flush", _) => done,
        ("random/insecure-seed", ..) => Val::Tuple(vec![Val::U64(getrandom::u64()?), Val::U64(getrandom::u64()?)]),
        ("random/random" | "random/insecure", _, []) => Val::U64(getrandom::u64()?),
        ("random/random" | "random/insecure", _, &[Val::U64(length)]) => {
            ensure!(length <= MOST_RANDOM_BYTES, "it asked for more than {MOST_RANDOM_BYTES} random bytes at once");
            let mut bytes = vec![0; length as usize];
            getrandom::fill(&mut bytes)?;
            Val::List(bytes.into_iter().map(Val::U8).collect())
        }
        _ => return Ok(None),
    }))
}

fn datetime(time: Duration) -> Val {
    let fields = [("seconds", Val::U64(time.as_secs())), ("nanoseconds", Val::U32(time.subsec_nanos()))];
    Val::Record(fields.map(|(name, value)| (name.to_owned(), value)).into())
}

/// The empty or refusing value of a type.
fn nothing(store: &mut Store, ty: &Type) -> Result<Val> {
    let refusal = |names: Vec<&str>| names.into_iter().find(|name| REFUSALS.contains(name)).map(str::to_owned);
    let value = match ty {
        Type::List(_) => Some(Val::List(Vec::new())),
        Type::Option(_) => Some(Val::Option(None)),
        Type::Result(result) => {
            Some(Val::Result(Err(result.err().map(|error| nothing(store, &error)).transpose()?.map(Box::new))))
        }
        Type::Enum(cases) => refusal(cases.names().collect()).map(Val::Enum),
        Type::Variant(of) => refusal(of.cases().map(|case| case.name).collect()).map(|case| Val::Variant(case, None)),
        Type::Own(_) => {
            let handle = store.data_mut().handles.push(Hollow)?;
            Some(Val::Resource(ResourceAny::try_from_resource(handle, store)?))
        }
        _ => None,
    };
    value.ok_or_else(|| wasmtime::format_err!("it called a part of WASI that plugins do not get"))
}

/// A call must give back the handles that it borrowed.
fn release(store: &mut Store, values: &[Val]) -> Result<()> {
    values.iter().try_for_each(|value| match value {
        Val::Resource(handle) => handle.resource_drop(&mut *store),
        Val::List(items) => release(store, items),
        _ => Ok(()),
    })
}
