"""Code for the lessons: mistakes made on purpose, their fixes, and the bench that runs them."""
