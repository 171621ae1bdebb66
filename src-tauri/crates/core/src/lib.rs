//! The engine of NX Ready.
