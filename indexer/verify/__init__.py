"""Works out verdicts, in processes of their own."""
