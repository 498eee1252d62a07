"""Running notebooks, and only those that have changed.

`schedule` decides what runs and when, each in a `kernel` of its own. Inside that kernel, `watch`
notes what the notebook reads. The `store` keeps each result for as long as all that is the same.
"""
