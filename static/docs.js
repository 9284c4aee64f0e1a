import { ROOT } from "./base/root.js";

// Swagger UI would otherwise send the document to an outside validator.
SwaggerUIBundle({ url: `${ROOT}/openapi.json`, dom_id: "#reference", validatorUrl: null, defaultModelsExpandDepth: 0 });
