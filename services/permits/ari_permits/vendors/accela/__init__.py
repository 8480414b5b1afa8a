"""Accela Citizen Access, an ASP.NET WebForms application."""
