"""What the pictures share: colours, captions, surfaces, the line of sight and limits."""
