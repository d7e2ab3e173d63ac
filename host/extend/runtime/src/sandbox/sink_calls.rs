//! The host's side of `wit/sinks.wit`. A sink's handle is its position in the guest's one output.

use wasmtime::Result;
use wasmtime::component::{Linker, Resource, WasmList};

use super::Guest;
use super::wit::sinks::{self, ByteSink, Database, Field, NamedColumn, ParquetTable};
use crate::sandbox::sinks::Output;

type Answer<T> = Result<Result<T, String>>;

impl sinks::Host for Guest {}

/// The generated `write` copies a byte at a time in a lightly optimised build, which is a tenth of a large export's time.
pub(super) fn replace_write(linker: &mut Linker<Guest>) -> Result<()> {
    let mut interface =
        linker.allow_shadowing(true).instance(&format!("rpc:plugin/sinks@{}", rpc_pack::API_VERSION))?;
    interface.func_wrap("[method]byte-sink.write", |mut store, (sink, bytes): (Resource<ByteSink>, WasmList<u8>)| {
        let bytes = bytes.as_le_slice(&store).to_vec();
        Ok((sinks::HostByteSink::write(store.data_mut(), sink, bytes)?,))
    })
}

impl Guest {
    /// Runs a request on the output, and stops the guest once there is no point in its going on.
    fn with_output<T>(
        &mut self,
        request: impl FnOnce(&mut Output, &super::Deadline) -> Result<T, String>,
    ) -> Answer<T> {
        let output = self.output.as_mut().ok_or_else(|| wasmtime::format_err!("only a writer has an output"))?;
        let answer = request(output, &self.deadline);
        self.deadline.check()?;
        output.check_caps().map_err(wasmtime::Error::msg)?;
        if output.is_abandoned() { wasmtime::bail!("nothing reads its output") } else { Ok(answer) }
    }

    fn close<T: 'static>(&mut self, sink: Resource<T>) -> Result<()> {
        self.with_output(|output, _| output.close(sink.rep())).map(drop)
    }
}

impl sinks::HostOutput for Guest {
    fn terminal(&mut self, _: Resource<sinks::Output>) -> Result<sinks::Terminal> {
        Ok(self.output.as_ref().ok_or_else(|| wasmtime::format_err!("only a writer has an output"))?.terminal())
    }

    fn bytes(&mut self, _: Resource<sinks::Output>, path: Option<String>) -> Answer<Resource<ByteSink>> {
        self.with_output(|output, _| output.open_bytes(path.as_deref()).map(Resource::new_own))
    }

    fn database(&mut self, _: Resource<sinks::Output>, path: Option<String>) -> Answer<Resource<Database>> {
        self.with_output(|output, deadline| output.open_database(path.as_deref(), deadline).map(Resource::new_own))
    }

    fn parquet(&mut self, _: Resource<sinks::Output>, path: Option<String>) -> Answer<Resource<ParquetTable>> {
        self.with_output(|output, _| output.open_parquet(path.as_deref()).map(Resource::new_own))
    }

    fn drop(&mut self, _: Resource<sinks::Output>) -> Result<()> {
        Ok(())
    }
}

impl sinks::HostByteSink for Guest {
    fn write(&mut self, sink: Resource<ByteSink>, bytes: Vec<u8>) -> Answer<()> {
        self.with_output(|output, _| output.write(sink.rep(), &bytes))
    }

    fn drop(&mut self, sink: Resource<ByteSink>) -> Result<()> {
        self.close(sink)
    }
}

impl sinks::HostDatabase for Guest {
    fn execute(&mut self, sink: Resource<Database>, sql: String) -> Answer<()> {
        self.with_output(|output, _| output.with_database(sink.rep(), |database| database.execute(&sql)))
    }

    fn insert(&mut self, sink: Resource<Database>, sql: String, rows: Vec<Vec<Field>>) -> Answer<()> {
        self.with_output(|output, _| output.with_database(sink.rep(), |database| database.insert(&sql, &rows)))
    }

    fn drop(&mut self, sink: Resource<Database>) -> Result<()> {
        self.close(sink)
    }
}

impl sinks::HostParquetTable for Guest {
    fn append(&mut self, sink: Resource<ParquetTable>, columns: Vec<NamedColumn>) -> Answer<()> {
        self.with_output(|output, _| output.append(sink.rep(), columns))
    }

    fn drop(&mut self, sink: Resource<ParquetTable>) -> Result<()> {
        self.close(sink)
    }
}
