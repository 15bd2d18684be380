//! Problems that are more than a pair of streams.

mod functions;
