"""The phone app: its files are in web/, and the modules here generate its data, and write or serve it."""
