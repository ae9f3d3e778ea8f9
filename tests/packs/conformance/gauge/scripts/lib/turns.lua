return "gauge"
