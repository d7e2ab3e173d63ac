//! Walks a trace and hands over each event as it comes, so that a file that is cut off still gives the earlier ones.

use std::cell::RefCell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::trace::Trace;
use crate::files::json_feed::Feed;

/// The feed is what the deserializer reads from.
pub struct Document<'a>(pub &'a mut Trace, pub &'a RefCell<Feed>);

impl<'de> DeserializeSeed<'de> for Document<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Document<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object with traceEvents")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "traceEvents" => map.next_value_seed(Events(self.0, self.1))?,
                "deviceProperties" => self.0.devices = map.next_value()?,
                "distributedInfo" => self.0.distributed = map.next_value()?,
                "baseTimeNanoseconds" => self.0.base_ns = map.next_value()?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

struct Events<'a>(&'a mut Trace, &'a RefCell<Feed>);

impl<'de> DeserializeSeed<'de> for Events<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Events<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of events")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut events: A) -> Result<(), A::Error> {
        self.1.borrow_mut().skim_objects("ph", |event| self.0.add(&event))?;
        while let Some(event) = events.next_element()? {
            self.0.add(&event);
        }
        Ok(())
    }
}
