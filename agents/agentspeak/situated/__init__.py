"""A program as the plans of an agent in a world, whose strategy answers its contexts."""
