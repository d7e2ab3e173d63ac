"""Runs rpc under a real ROCm on simulated GPUs, and holds what it stores to what they gave."""
