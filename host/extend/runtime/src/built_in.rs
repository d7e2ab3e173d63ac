//! A plugin that is embedded in the binary, with the machine code that the build made of it.

use std::io::Read;

use flate2::bufread::DeflateDecoder;
use wasmtime::Engine;
use wasmtime::component::Component;

#[derive(Debug, PartialEq)]
pub struct BuiltIn {
    pub(crate) component: &'static [u8],
    deflated_code: &'static [u8],
}

#[allow(unsafe_code)]
impl BuiltIn {
    /// # Safety
    /// The code will run unchecked. It must be empty, or inflate to what wasmtime compiled from the component.
    pub const unsafe fn new(component: &'static [u8], deflated_code: &'static [u8]) -> Self {
        Self { component, deflated_code }
    }

    /// Fails where the code does not fit: on an older processor, or under a limit on the address space.
    pub(crate) fn load(&self, engine: &Engine) -> wasmtime::Result<Component> {
        let mut code = Vec::new();
        DeflateDecoder::new(self.deflated_code).read_to_end(&mut code)?;
        // SAFETY: whoever called `new` vouched for it.
        unsafe { Component::deserialize(engine, &code) }
    }
}
