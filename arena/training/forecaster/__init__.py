"""recipe=forecaster: from format=outcomes to a folder that plays as trained-forecaster:FOLDER."""
