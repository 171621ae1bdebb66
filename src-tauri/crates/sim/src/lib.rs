//! Simulated Android handsets.
