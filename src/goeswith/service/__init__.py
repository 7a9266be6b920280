"""The web applications: `app` for review and the API, `labelling` for studies."""
