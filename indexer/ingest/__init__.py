"""Brings scores in from the network and keeps the index equal to the repos."""
