"""What the pictures share: colours, captions, surfaces and limits."""
