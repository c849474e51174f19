"""What `import amr2text` offers."""
