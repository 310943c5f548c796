"""The pages. Each draws what is in the log, and passes clicks on to the runner."""
