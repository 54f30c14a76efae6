//! Our pictures, patches and exports, held against real engines.
