"""Tyler EnerGov, whose public site is called Citizen Self Service or Civic Access."""
