"""What an equation is: a tree, a form, a domain and a band, together a record."""
