//! One EM driver for mixtures and hidden Markov models.
