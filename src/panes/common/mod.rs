//! What several tabs share.
