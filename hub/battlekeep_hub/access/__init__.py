"""Who may change the score: pairing secrets, broker logins, and the embedded broker that checks them."""
