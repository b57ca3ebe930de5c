"""What is known of each sensor. It knows no game's rules, so every game with sensors can use it."""
