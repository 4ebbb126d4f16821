//! ARPA language models.
