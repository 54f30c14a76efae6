//! Verdicts, findings and patches.
