//! A supervised HMM tagger.
