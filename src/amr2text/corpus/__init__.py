"""From corpus files to Parquet shards."""
