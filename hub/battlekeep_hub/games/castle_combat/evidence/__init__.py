"""What a state shows about hits, shots and put-backs. Nothing here adds a fact."""
