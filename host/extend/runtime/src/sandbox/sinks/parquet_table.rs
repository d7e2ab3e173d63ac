//! A Parquet file that a writer fills, one row group at a time.

use std::fs::File;
use std::iter::repeat_n;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as PhysicalType};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use crate::sandbox::wit::sinks::{ColumnValues, NamedColumn, TextRun};

const MOST_ROWS_IN_A_GROUP: u64 = 1 << 22;
const MOST_COLUMNS: usize = 10_000;
/// Generously, what is kept of each column of each row group until the footer is written.
const KEPT_FOR_A_CHUNK: u64 = 2048;

pub struct ParquetTable {
    file: File,
    /// Started by the first row group, which fixes the schema.
    writer: Option<SerializedFileWriter<File>>,
    chunks: u64,
}

fn refuse<T>(cause: &str) -> Result<T> {
    Err(ParquetError::General(cause.to_owned()))
}

fn length_of(column: &NamedColumn) -> u64 {
    match &column.values {
        ColumnValues::Integers(values) => values.len() as u64,
        ColumnValues::Reals(values) => values.len() as u64,
        ColumnValues::Texts(values) => values.len() as u64,
        ColumnValues::TextRuns(runs) => runs.iter().map(|run| u64::from(run.length)).sum(),
    }
}

/// Runs are small in the plugin's memory, and are expanded in the host's.
fn expanded_bytes(column: &NamedColumn) -> u64 {
    let ColumnValues::TextRuns(runs) = &column.values else { return 0 };
    runs.iter().map(|run| u64::from(run.length) * (run.text.len() + size_of::<ByteArray>()) as u64).sum()
}

fn schema_of(columns: &[NamedColumn]) -> Result<Type> {
    let field = |column: &NamedColumn| {
        let (physical, logical) = match column.values {
            ColumnValues::Integers(_) => (PhysicalType::INT64, None),
            ColumnValues::Reals(_) => (PhysicalType::DOUBLE, None),
            ColumnValues::Texts(_) | ColumnValues::TextRuns(_) => (PhysicalType::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let field = Type::primitive_type_builder(&column.name, physical).with_logical_type(logical);
        field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    };
    Type::group_type_builder("schema").with_fields(columns.iter().map(field).collect::<Result<_>>()?).build()
}

fn write<T: DataType>(
    column: &mut SerializedColumnWriter,
    values: impl Iterator<Item = Option<T::T>>,
) -> Result<usize> {
    let (mut present, mut levels) = (Vec::new(), Vec::new());
    for value in values {
        levels.push(i16::from(value.is_some()));
        present.extend(value);
    }
    column.typed::<T>().write_batch(&present, Some(&levels), None)
}

impl ParquetTable {
    pub fn new(file: File) -> Self {
        Self { file, writer: None, chunks: 0 }
    }

    pub fn size(&self) -> u64 {
        self.writer.as_ref().map_or(0, |writer| writer.bytes_written() as u64)
    }

    pub fn bytes_kept(&self) -> u64 {
        self.chunks * KEPT_FOR_A_CHUNK
    }

    pub fn append(&mut self, columns: Vec<NamedColumn>, memory_bytes: u64) -> Result<(), String> {
        self.add_row_group(columns, memory_bytes).map_err(|error| error.to_string())
    }

    fn add_row_group(&mut self, columns: Vec<NamedColumn>, memory_bytes: u64) -> Result<()> {
        let Some(rows) = columns.first().map(length_of) else { return refuse("a row group needs a column") };
        if rows > MOST_ROWS_IN_A_GROUP || columns.iter().any(|column| length_of(column) != rows) {
            return refuse(&format!("the columns must have one length, of at most {MOST_ROWS_IN_A_GROUP} rows"));
        }
        if columns.len() > MOST_COLUMNS {
            return refuse(&format!("a table may have at most {MOST_COLUMNS} columns"));
        }
        if columns.iter().map(expanded_bytes).sum::<u64>() > memory_bytes {
            return refuse(&format!(
                "a row group's runs expand to more than {} MiB (--plugin-memory raises that)",
                memory_bytes >> 20
            ));
        }
        let schema = schema_of(&columns)?;
        let writer = match &mut self.writer {
            Some(writer) if *writer.schema_descr().root_schema() == schema => writer,
            Some(_) => return refuse("the columns differ from those of the first row group"),
            None => {
                let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
                self.writer.insert(SerializedFileWriter::new(self.file.try_clone()?, schema.into(), properties.into())?)
            }
        };
        if rows == 0 {
            return Ok(());
        }
        self.chunks += columns.len() as u64;
        let mut group = writer.next_row_group()?;
        for NamedColumn { values, .. } in columns {
            let Some(mut column) = group.next_column()? else { return refuse("there are too many columns") };
            match values {
                ColumnValues::Integers(values) => write::<Int64Type>(&mut column, values.into_iter())?,
                ColumnValues::Reals(values) => write::<DoubleType>(&mut column, values.into_iter())?,
                ColumnValues::Texts(values) => write::<ByteArrayType>(
                    &mut column,
                    values.into_iter().map(|text| text.map(|text| ByteArray::from(text.into_bytes()))),
                )?,
                ColumnValues::TextRuns(runs) => {
                    let repeat =
                        |run: TextRun| repeat_n(Some(ByteArray::from(run.text.into_bytes())), run.length as usize);
                    write::<ByteArrayType>(&mut column, runs.into_iter().flat_map(repeat))?
                }
            };
            column.close()?;
        }
        group.close().map(drop)
    }

    pub fn close(self) -> Result<(), String> {
        let writer = self.writer.ok_or("a Parquet table needs a row group, even an empty one")?;
        writer.close().map(drop).map_err(|error| error.to_string())
    }
}
