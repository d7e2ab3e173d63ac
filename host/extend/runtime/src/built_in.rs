//! A plugin that is embedded in the binary, with the machine code that the build made of it.

use std::io::Read;

use flate2::bufread::DeflateDecoder;
use wasmtime::Engine;
use wasmtime::component::Component;

#[derive(Debug, PartialEq)]
pub struct BuiltIn {
    pub(crate) manifest: &'static [u8],
    deflated_component: &'static [u8],
    snappy_code: &'static [u8],
}

#[allow(unsafe_code)]
impl BuiltIn {
    /// # Safety
    /// The code will run unchecked. It must unpack to nothing, or to what wasmtime compiled from the component.
    pub const unsafe fn new([manifest, deflated_component, snappy_code]: [&'static [u8]; 3]) -> Self {
        Self { manifest, deflated_component, snappy_code }
    }

    pub(crate) fn component(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        DeflateDecoder::new(self.deflated_component).read_to_end(&mut bytes).expect("the build deflated it");
        bytes
    }

    /// Fails where the code does not fit: on an older processor, or under a limit on the address space.
    pub(crate) fn load(&self, engine: &Engine) -> wasmtime::Result<Component> {
        let code = snap::raw::Decoder::new().decompress_vec(self.snappy_code)?;
        // SAFETY: whoever called `new` vouched for it.
        unsafe { Component::deserialize(engine, code) }
    }
}
