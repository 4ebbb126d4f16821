//! Context-free grammars and CYK parsing.
