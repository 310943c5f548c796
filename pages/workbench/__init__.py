"""The workbench's pieces, shared by the Chat, Inspect and Compare pages."""
