#!/bin/sh
# Joins the shards, however they ended, and names any that are missing.
cd @FOLDER@ || exit
exec @MERGE@ @SHARDS@/*.h5
