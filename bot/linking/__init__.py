"""Works out which conversation each message belongs to."""
