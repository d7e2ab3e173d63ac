//! Turns the records of one dispatch, one for each hardware instance, into a row of sums and instance values.

use super::shape;
use crate::output::Output;
use crate::problem;
use crate::sdk::{self, CounterId, KnownCounter, Sdk, abi::CounterRecord};
use rpc_tool_protocol::rows::{Agent, Column, Coordinate, CounterLayout, CounterValues, Instance};
use rpc_tool_protocol::{Counter, ProblemKind};

/// From the slowest coordinate of an instance's index to the fastest. The SDK lists them in no order.
const DIMENSION_ORDER: [&str; 6] = ["XCC", "AID", "SHADER_ENGINE", "SHADER_ARRAY", "WGP", "INSTANCE"];

pub struct Wanted {
    pub counter: Counter,
    pub known: KnownCounter,
}

/// Where a record's value goes.
#[derive(Clone, Copy)]
struct Route {
    record_id: u64,
    column: usize,
}

/// Asking the SDK about each record is slow, and a config gives the same records each time, so the routes are kept.
pub struct Decoder {
    set: u32,
    wanted: Vec<Wanted>,
    gpu: Agent,
    /// The records contradict the GPU's shape, so no value is kept.
    is_misread: bool,
    routes: Vec<Route>,
    layouts: Vec<CounterLayout>,
    row: CounterValues,
}

impl Decoder {
    pub fn new(set: u32, wanted: Vec<Wanted>, gpu: &Agent) -> Self {
        let (routes, layouts, row) = Default::default();
        Self { set, wanted, gpu: gpu.clone(), is_misread: false, routes, layouts, row }
    }

    pub fn write(&mut self, sdk: &Sdk, dispatch_id: u64, records: &[CounterRecord], output: &Output) {
        // With instances missing the sums would be too small. The end of the recording reports such dispatches.
        if self.is_misread || records.len() < self.routes.len().max(1) {
            return;
        }
        let as_before = records.iter().map(|record| record.id).eq(self.routes.iter().map(|route| route.record_id));
        if !as_before && let Err(reason) = self.learn(sdk, records, output) {
            let message = format!("Counter values of GPU {} were left out: {reason}.", self.gpu.gpu_index);
            return output.report(problem(ProblemKind::CountersLost, message));
        }
        self.row.dispatch_id = dispatch_id;
        self.row.values.fill(0.0);
        for (record, route) in records.iter().zip(&self.routes) {
            self.row.values[route.column] += record.counter_value;
        }
        output.write_values(&self.row);
    }

    fn learn(&mut self, sdk: &Sdk, records: &[CounterRecord], output: &Output) -> Result<(), String> {
        let mut routes: Vec<Route> = records.iter().map(|record| Route { record_id: record.id, column: 0 }).collect();
        let mut columns = Vec::new();
        let places = self.places_by_counter(sdk, records)?;
        self.check_shape(sdk, records, &places).inspect_err(|_| self.is_misread = true)?;
        for (wanted, places) in self.wanted.iter().zip(places) {
            let name = &wanted.counter.name;
            let ids: Vec<u64> = places.iter().map(|&place| records[place].id).collect();
            let unplaced = |reason| {
                let message =
                    format!("{name} was kept only as a sum, because its instances could not be told apart: {reason}.");
                output.report(problem(ProblemKind::Sdk, message));
            };
            match wanted
                .counter
                .per_instance
                .then(|| instances(sdk, wanted.known.id, &ids).map_err(unplaced).ok())
                .flatten()
            {
                Some(instances) => {
                    for (record, instance) in instances {
                        routes[places[record]].column = columns.len();
                        columns.push(Column { counter: name.clone(), instance: Some(instance) });
                    }
                }
                None if places.is_empty() => {}
                None => {
                    places.iter().for_each(|&place| routes[place].column = columns.len());
                    columns.push(Column { counter: name.clone(), instance: None });
                }
            }
        }
        self.routes = routes;
        self.row.values.resize(columns.len(), 0.0);
        self.row.layout = match self.layouts.iter().find(|layout| layout.columns == columns) {
            Some(layout) => layout.id,
            None => {
                self.layouts.push(output.write_layout(self.set, columns));
                self.layouts[self.layouts.len() - 1].id
            }
        };
        Ok(())
    }

    /// Some blocks exist once for several XCCs, so it is enough that one counter of the set comes from each.
    fn check_shape(&self, sdk: &Sdk, records: &[CounterRecord], places: &[Vec<usize>]) -> Result<(), String> {
        let xccs_read = |(wanted, places): (&Wanted, &Vec<usize>)| {
            let ids: Vec<u64> = places.iter().map(|&place| records[place].id).collect();
            shape::xccs_read(sdk, wanted.known.id, &ids).ok()
        };
        let raw =
            self.wanted.iter().zip(places).filter(|(it, places)| !it.known.block.is_empty() && !places.is_empty());
        let (read, xccs) = (Vec::from_iter(raw.filter_map(xccs_read)), self.gpu.xccs.max(1) as usize);
        match read.iter().max() {
            Some(most) if !read.contains(&xccs) => Err(format!(
                "the GPU has {xccs} XCCs, but the SDK read {most}. ROCm does so when a machine's GPUs are in different \
                 partition modes. Give them all one mode, or run in a container that has only this GPU"
            )),
            _ => Ok(()),
        }
    }

    /// For each wanted counter, the places of its records.
    fn places_by_counter(&self, sdk: &Sdk, records: &[CounterRecord]) -> Result<Vec<Vec<usize>>, String> {
        let mut places = vec![Vec::new(); self.wanted.len()];
        for (place, record) in records.iter().enumerate() {
            let id = sdk.counter_of_record(record.id).map_err(|error| error.to_string())?;
            let by_name = || {
                let name = sdk.counter(id).ok()?.name;
                self.wanted.iter().position(|wanted| wanted.known.name == name)
            };
            let counter = self.wanted.iter().position(|wanted| wanted.known.id == id).or_else(by_name);
            places[counter.ok_or("the SDK gave a record of a counter that was not asked for")?].push(place);
        }
        Ok(places)
    }
}

/// The instance of each record, with the record's place in `record_ids`, in the order of the instances.
fn instances(sdk: &Sdk, counter: CounterId, record_ids: &[u64]) -> Result<Vec<(usize, Instance)>, String> {
    let describe = |error: sdk::Error| error.to_string();
    let mut dimensions = sdk.dimensions_of(counter).map_err(describe)?;
    dimensions.sort_by_key(|dimension| DIMENSION_ORDER.iter().position(|name| *name == dimension.name));
    let mut instances = vec![Instance { index: 0, coordinates: Vec::new() }; record_ids.len()];
    for dimension in &dimensions {
        let positions = record_ids.iter().map(|&id| sdk.position_of_record(id, dimension));
        let positions = positions.collect::<Result<Vec<u32>, _>>().map_err(describe)?;
        // The SDK's own extents are the architecture's, and may not be this GPU's.
        let extent = positions.iter().max().map_or(0, |last| last + 1);
        for (instance, position) in instances.iter_mut().zip(positions) {
            instance.index = instance.index * extent + position;
            instance.coordinates.push(Coordinate { dimension: dimension.name.clone(), position });
        }
    }
    let mut placed: Vec<(usize, Instance)> = instances.into_iter().enumerate().collect();
    placed.sort_by_key(|(_, instance)| instance.index);
    if placed.windows(2).any(|pair| pair[0].1.index == pair[1].1.index) {
        return Err("the SDK gives two of them the same coordinates".into());
    }
    Ok(placed)
}
