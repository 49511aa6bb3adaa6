spec:
  hostValidationConfig:
    allowedDomains: [shop.red.example.com]
